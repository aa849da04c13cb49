// Programs written for DPC++ include this for an extension that docs/extensions.md lists as lacking.
#error "Resycl does not support bindless images (sycl_ext_oneapi_bindless_images)"
