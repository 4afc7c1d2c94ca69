crossing: About an hour.
dogs: Dogs travel on a lead.
bikes: It is 3 euros.
