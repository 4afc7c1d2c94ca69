fare: 20 euros
