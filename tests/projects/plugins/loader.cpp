// Knows nothing of SYCL. Each argument toggles one plugin, and then every loaded one is called.
#include <dlfcn.h>

#include <cstdio>
#include <map>
#include <string>

int main(int count, char **arguments) {
  struct Plugin {
    void *library;
    int calls;
  };
  std::map<std::string, Plugin> loaded;
  for (int step = 1; step < count; ++step) {
    const std::string name = arguments[step];
    if (const auto found = loaded.find(name); found != loaded.end()) {
      dlclose(found->second.library);
      loaded.erase(found);
    } else {
      loaded[name] = {dlopen(("./plugin" + name + ".so").c_str(), RTLD_NOW), 0};
    }
    for (auto &[value, plugin] : loaded) {
      const int result = reinterpret_cast<int (*)()>(dlsym(plugin.library, "entry"))();
      if (result != 11 * std::stoi(value) + 1000 * ++plugin.calls) {
        std::printf("step %d: plugin %s gave %d\n", step, value.c_str(), result);
        return 1;
      }
    }
  }
}
