// Programs written for DPC++ include this for an extension that docs/extensions.md lists as lacking.
#error "Resycl does not support joint matrices (sycl_ext_oneapi_matrix)"
