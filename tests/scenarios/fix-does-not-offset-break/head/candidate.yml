crossing: About 40 minutes.
dogs: Yes.
bikes: Put it on the car deck.
