crossing: 40 minutes aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!
dogs: Dogs travel on a lead.
bikes: It is 3 euros.
