times: Every 20 minutes from pier 7.
