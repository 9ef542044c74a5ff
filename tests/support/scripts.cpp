#include "tests/support/scripts.h"

#include <torch/csrc/jit/api/module.h>

namespace priorscope::test {

void saveScript(const Path& path, const std::string& expression, double temperature)
{
    torch::jit::Module module("Energy");
    module.register_attribute("training", c10::BoolType::get(), false);
    module.register_attribute("temperature", c10::FloatType::get(), temperature);
    module.define("def forward(self, y):\n    return " + expression + "\n");
    module.save(path.string());
}

} // namespace priorscope::test
