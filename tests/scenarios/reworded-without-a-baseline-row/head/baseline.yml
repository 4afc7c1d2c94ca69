crossing: The crossing takes 40 minutes.
bikes: A bike costs 3 euros.
