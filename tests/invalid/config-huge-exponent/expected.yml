at: evalgate.yml:4
says: [exponent]
