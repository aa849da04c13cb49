// Programs written for DPC++ include this for an extension that docs/extensions.md lists as lacking.
#error "Resycl does not support ESIMD (sycl_ext_intel_esimd)"
