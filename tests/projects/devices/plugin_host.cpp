// Plain C++ that loads and unloads two plugins in overlapping orders, and leaves one loaded at exit.
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>

void *load(const char *path) {
  void *plugin = dlopen(path, RTLD_NOW);
  if (!plugin) {
    std::puts(dlerror());
    std::exit(1);
  }
  return plugin;
}

void call(void *plugin) { std::printf("%d\n", reinterpret_cast<int (*)()>(dlsym(plugin, "add_step"))()); }

int main() {
  void *ones = load("./ones.so");
  call(ones);
  dlclose(ones);
  void *tens = load("./tens.so");
  ones = load("./ones.so");
  call(tens);
  dlclose(tens);
  call(ones);
}
