crossing: The crossing takes 40 minutes.
dogs: No.
bikes: A bike costs 3 euros.
