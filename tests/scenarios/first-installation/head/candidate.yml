crossing: About 40 minutes.
dogs: Dogs travel on a lead.
bikes: It is 3 euros.
