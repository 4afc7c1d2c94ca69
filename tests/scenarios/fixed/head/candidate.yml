crossing: About 40 minutes.
dogs: Dogs travel on a lead.
bikes: 3 euros, on the car deck.
