crossing: About an hour.
dogs: Dogs travel on a lead.
