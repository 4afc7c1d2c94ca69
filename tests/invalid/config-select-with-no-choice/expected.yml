at: answers.yml
says: [no providers, Remove “select”]
