at: evalgate.yml:3
says: [No file matches, Did you mean “answers.yml”]
