crossing: About 40 minutes.
dogs: ' '
bikes: It is 3 euros.
