at: evalgate.yml:3
says: [“output”, not a field of answers]
