// The macros that identify the implementation. Build systems read this file, so it includes nothing.
#pragma once

#define SYCL_IMPLEMENTATION_RESYCL 1
#define SYCL_FEATURE_SET_FULL 1

// The driver predefines these two. Another compiler that builds host code does not.
#ifndef SYCL_LANGUAGE_VERSION
#define SYCL_LANGUAGE_VERSION 202012L
#endif
#ifndef __SYCL_COMPILER_VERSION
#define __SYCL_COMPILER_VERSION 20250300
#endif

// The version of DPC++'s library whose interface Resycl follows.
#define __LIBSYCL_MAJOR_VERSION 8
#define __LIBSYCL_MINOR_VERSION 0
#define __LIBSYCL_PATCH_VERSION 0
