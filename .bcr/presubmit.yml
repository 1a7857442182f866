matrix:
  platform: [debian13, ubuntu2404]
  bazel: [7.x, 8.x, 9.x]
tasks:
  verify_targets:
    name: Build the core and HTTP/1.1
    platform: ${{ platform }}
    bazel: ${{ bazel }}
    build_flags:
      - --cxxopt=-std=c++20
    build_targets:
      - "@netty_cpp//:netty_cpp"
      - "@netty_cpp//handler/codec/http"
bcr_test_module:
  module_path: tests/consumer/module
  matrix:
    platform: [debian13, ubuntu2404]
    bazel: [7.x, 8.x, 9.x]
  tasks:
    run_test_module:
      name: Run the test module
      platform: ${{ platform }}
      bazel: ${{ bazel }}
      test_targets:
        - //...
