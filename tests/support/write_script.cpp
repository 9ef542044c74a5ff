// Stands in for PyTorch where a test of the docs needs a module of the user's.

#include "tests/support/scripts.h"

int main(int argc, char** argv)
{
    if (argc != 2)
        return 2;
    priorscope::test::saveScript(argv[1], priorscope::test::gaussianEnergy);
}
