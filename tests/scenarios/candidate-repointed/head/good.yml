crossing: The crossing takes 40 minutes.
dogs: Yes, on a lead.
bikes: A bike costs 3 euros.
