at: answers.json:1
says: [nested deeper, '200']
