crossing: The crossing takes 40 minutes.
dogs: A bike costs 3 euros.
bikes: Yes, on a lead.
