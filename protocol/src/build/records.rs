//! A list of texts as one text. Arguments, paths and PTX hold no zero byte, so that ends each.

pub fn join<T: AsRef<str>>(fields: impl IntoIterator<Item = T>) -> String {
    fields.into_iter().map(|field| field.as_ref().replace('\0', "") + "\0").collect()
}

pub fn split(text: &str) -> impl Iterator<Item = &str> {
    text.split_terminator('\0')
}
