#include "tests/support/meshes.hpp"

int main(int argc, char** argv) { return planish::test::run_on_chosen_backend(argc, argv); }
