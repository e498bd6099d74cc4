id: TC-2
name: A dependant
suite: runtime
dependencies: [TC-1]
steps:
  - {name: Do nothing, command: "true"}
  - {name: Fail as expected, command: "echo {{TEST_ID}}; false", expectError: true, expectPatterns: ["{{TEST_ID}}"]}
