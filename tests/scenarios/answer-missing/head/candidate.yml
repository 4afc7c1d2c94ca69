crossing: About 40 minutes.
bikes: It is 3 euros.
