constexpr int side = 10;
