at: cases.yml:3
says: [mustnot, Did you mean “must_not”]
