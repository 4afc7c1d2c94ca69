crossing: The crossing takes 40 minutes.
dogs: {answer: On a lead., latency_ms: 400}
bikes: A bike costs 3 euros.
