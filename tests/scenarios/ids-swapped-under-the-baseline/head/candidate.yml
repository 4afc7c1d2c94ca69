crossing: About 40 minutes.
dogs: It is 3 euros.
bikes: Dogs travel on a lead.
