crossing: About 40 minutes.
dogs: On a lead.
bikes: It is 3 euros.
