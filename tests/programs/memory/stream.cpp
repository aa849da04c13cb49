// What sycl::stream and printf write to the standard output.
#include "../check.hpp"

#include <algorithm>
#include <sstream>
#include <string>
#include <unistd.h>
#include <vector>

template <class Group> std::string output_of(Group command_group) {
  std::FILE *file = std::tmpfile();
  const int saved = dup(STDOUT_FILENO);
  dup2(fileno(file), STDOUT_FILENO);
  sycl::queue().submit(command_group).wait();
  std::fflush(stdout);
  dup2(saved, STDOUT_FILENO);
  close(saved);

  std::string text;
  std::fseek(file, 0, SEEK_SET);
  for (int character; (character = std::fgetc(file)) != EOF;) text += static_cast<char>(character);
  std::fclose(file);
  return text;
}

template <class Writer> void check_text(const std::string &expected, Writer writer) {
  const std::string text = output_of([&](sycl::handler &group) {
    sycl::stream out(1024, 256, group);
    group.single_task([=] { writer(out); });
  });
  if (!CHECK(text == expected)) std::fprintf(stderr, "  wrote \"%s\", not \"%s\"\n", text.c_str(), expected.c_str());
}

void formats() {
  check_text("more than eight bytes: true c 65 -7 18446744073709551615\n", [](const sycl::stream &out) {
    out << "more than eight bytes: " << true << ' ' << 'c' << ' ' << std::uint8_t{65} << ' ' << short{-7} << ' '
        << ~0ULL << sycl::endl;
  });
  check_text("fffe 0xff 010 +5   12", [](const sycl::stream &out) {
    out << sycl::hex << short{-2} << ' ' << sycl::showbase << 255 << ' ' << sycl::oct << 8 << ' ' << sycl::dec
        << sycl::showpos << 5 << sycl::noshowpos << sycl::flush << sycl::setw(5) << 12;
  });
  check_text("0.1 1e+20 2.5 3.14 1.50e+00 0x1.8p+3", [](const sycl::stream &out) {
    out << 0.1f << ' ' << 1e20 << ' ' << sycl::half(2.5f) << ' ' << sycl::fixed << sycl::setprecision(2) << 3.14159
        << ' ' << sycl::scientific << 1.5f << ' ' << sycl::hexfloat << 12.0f;
  });
  check_text("1, 2, 3 3, 1 {4, 5} {6} 0x0", [](const sycl::stream &out) {
    const sycl::int3 values(1, 2, 3);
    out << values << ' ' << values.swizzle<2, 0>() << ' ' << sycl::id(4, 5) << ' ' << sycl::range(6) << ' '
        << sycl::global_ptr<char>();
  });
  check_text("-3 0.50 1.5 text\n", [](const sycl::stream &) {
    sycl::ext::oneapi::experimental::printf("%d %.2f %g %s\n", short{-3}, 0.5f, sycl::half(1.5f), "text");
  });
}

// Only the odd work-items flush, and only those with a high id write in hexadecimal.
void work_items_stay_whole() {
  std::istringstream text(output_of([](sycl::handler &group) {
    sycl::stream out(16384, 128, group);
    group.parallel_for(sycl::nd_range<2>({8, 16}, {4, 8}), [=](sycl::nd_item<2> item) {
      const std::size_t linear = item.get_global_linear_id();
      if (linear >= 64) out << sycl::hex;
      out << "work-item " << linear;
      sycl::group_barrier(item.get_group());
      for (std::size_t i = 0; i < linear % 3; ++i) out << '.';
      out << '\n';
      if (linear % 2) out << sycl::flush;
    });
  }));
  std::vector<std::string> lines, expected;
  for (std::string line; std::getline(text, line);) lines.push_back(line);
  for (int linear = 0; linear < 128; ++linear) {
    std::ostringstream line;
    line << (linear >= 64 ? std::hex : std::dec) << "work-item " << linear << std::string(linear % 3, '.');
    expected.push_back(line.str());
  }
  CHECK(std::is_permutation(lines.begin(), lines.end(), expected.begin(), expected.end()));
}

void overflow_keeps_whole_lines() {
  std::istringstream text(output_of([](sycl::handler &group) {
    sycl::stream out(16, 16, group);
    group.parallel_for(64, [=](sycl::id<1>) {
      for (int i = 0; i < 1000; ++i) out << 'a' << 'b' << sycl::endl;
    });
  }));
  int count = 0;
  for (std::string line; std::getline(text, line); ++count) CHECK(line == "ab");
  CHECK(count >= 16 / 3 && count < 64 * 1000);
}

int main() {
  formats();
  work_items_stay_whole();
  overflow_keeps_whole_lines();
  return check::status();
}
