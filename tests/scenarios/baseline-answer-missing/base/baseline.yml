crossing: The crossing takes 40 minutes.
dogs: Yes, on a lead.
