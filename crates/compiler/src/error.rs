//! The compiler's one error: a message for the user, perhaps with a place in their source and notes.

use std::fmt;

#[derive(Clone, Debug, PartialEq)]
pub struct Location {
    pub file: String,
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Remark {
    pub location: Option<Location>,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Error {
    pub message: Remark,
    pub notes: Vec<Remark>,
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Remark {
    pub fn line(&self, severity: &str) -> String {
        match &self.location {
            Some(Location { file, line, column }) => format!("{file}:{line}:{column}: {severity}: {}\n", self.text),
            None => format!("resycl: {severity}: {}\n", self.text),
        }
    }
}

impl Error {
    pub fn new(message: impl Into<String>) -> Self {
        Self::at(None, message)
    }

    pub fn at(location: Option<Location>, message: impl Into<String>) -> Self {
        Self { message: Remark { location, text: message.into() }, notes: Vec::new() }
    }

    #[must_use]
    pub fn note(mut self, location: Option<Location>, text: impl Into<String>) -> Self {
        self.notes.push(Remark { location, text: text.into() });
        self
    }

    /// The error as clang would print it, so that editors and build tools find the places.
    pub fn diagnostic(&self) -> String {
        self.message.line("error") + &self.notes.iter().map(|note| note.line("note")).collect::<String>()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message.text)
    }
}

impl std::error::Error for Error {}

impl From<resycl_image::ReadError> for Error {
    fn from(error: resycl_image::ReadError) -> Self {
        Self::new(error.to_string())
    }
}

impl From<resycl_ir::Error> for Error {
    fn from(error: resycl_ir::Error) -> Self {
        Self::new(error.0)
    }
}
