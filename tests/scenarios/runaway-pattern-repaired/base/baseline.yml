crossing: 40 minutes aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!
dogs: Yes, on a lead.
bikes: A bike costs 3 euros.
