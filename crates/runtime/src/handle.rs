//! How objects cross the C ABI. C++ sees a [`Handle`] or a [`Borrowed`] as a plain pointer to the object.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::ptr::NonNull;
use std::sync::Arc;

/// An owned reference. Invariant: the pointer came from [`Arc::into_raw`] and holds one count.
#[repr(transparent)]
pub struct Handle<T>(NonNull<T>);

/// A reference that the caller keeps. Invariant: the object is in an [`Arc`] that outlives `'a`.
#[repr(transparent)]
pub struct Borrowed<'a, T>(NonNull<T>, PhantomData<&'a T>);

// SAFETY: a handle is an `Arc`.
unsafe impl<T: Send + Sync> Send for Handle<T> {}
// SAFETY: as above.
unsafe impl<T: Send + Sync> Sync for Handle<T> {}

impl<T> Handle<T> {
    pub fn new(object: T) -> Self {
        Arc::new(object).into()
    }

    pub fn share(&self) -> Arc<T> {
        Borrowed(self.0, PhantomData).share()
    }
}

impl<T> Borrowed<'_, T> {
    pub fn share(&self) -> Arc<T> {
        // SAFETY: the invariant; the caller's count is left alone.
        Arc::clone(&ManuallyDrop::new(unsafe { Arc::from_raw(self.0.as_ptr()) }))
    }
}

impl<T> From<Arc<T>> for Handle<T> {
    fn from(object: Arc<T>) -> Self {
        // SAFETY: an `Arc` is never null.
        Self(unsafe { NonNull::new_unchecked(Arc::into_raw(object).cast_mut()) })
    }
}

impl<T> Clone for Handle<T> {
    fn clone(&self) -> Self {
        self.share().into()
    }
}

impl<T> Drop for Handle<T> {
    fn drop(&mut self) {
        // SAFETY: the invariant.
        unsafe { Arc::decrement_strong_count(self.0.as_ptr()) }
    }
}

impl<T> Deref for Handle<T> {
    type Target = T;

    fn deref(&self) -> &T {
        // SAFETY: the invariant.
        unsafe { self.0.as_ref() }
    }
}

impl<T> Deref for Borrowed<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        // SAFETY: the invariant.
        unsafe { self.0.as_ref() }
    }
}

/// A C++ object that the runtime owns. Destroying it runs user code, so no lock may be held then.
#[repr(C)]
#[derive(Default)]
pub struct Foreign {
    object: *mut c_void,
    destroy: Option<unsafe extern "C" fn(object: *mut c_void)>,
}

// SAFETY: the standard lets the runtime use such objects on any thread.
unsafe impl Send for Foreign {}
// SAFETY: as above.
unsafe impl Sync for Foreign {}

impl Foreign {
    pub fn object(&self) -> *mut c_void {
        self.object
    }

    pub fn is_none(&self) -> bool {
        self.destroy.is_none()
    }
}

impl Drop for Foreign {
    fn drop(&mut self) {
        if let Some(destroy) = self.destroy {
            // SAFETY: C++ gave this function for this object.
            unsafe { destroy(self.object) }
        }
    }
}

#[test]
fn handles_count_as_references() {
    let object = Arc::new(7);
    let first = Handle::from(Arc::clone(&object));
    let second = first.clone();
    assert_eq!((*second, Arc::strong_count(&object)), (7, 3));
    drop((first, second));
    assert_eq!(Arc::strong_count(&object), 1);
}
