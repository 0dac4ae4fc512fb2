//! Takes Python's texts, batches and numbers apart.

use std::str::FromStr;

use nextup_io::corpus::Split;
use numpy::{
    PyArrayDescrMethods, PyArrayDyn, PyArrayMethods, PyUntypedArray, PyUntypedArrayMethods,
};
use prefix_ranker::Typos;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyByteArray, PyBytes, PyDict, PyList, PyString};

use crate::errors::value_error;

pub(crate) type Object<'py> = Bound<'py, PyAny>;

/// A string to split, or tokens that are taken as they are.
pub(crate) enum Text {
    Whole(PyBackedStr),
    Words(Vec<String>),
    Ids(Vec<u32>),
}

impl Text {
    pub(crate) fn of(object: &Object) -> PyResult<Self> {
        if let Ok(text) = object.cast::<PyString>() {
            return Ok(Self::Whole(string(text)?));
        }
        if let Some(ids) = integer_array(object, 1)? {
            return Ok(Self::Ids(ids));
        }
        if object.is_instance_of::<PyBytes>() || object.try_iter().is_err() {
            let found = object.get_type().name()?;
            let message = format!("expected a string or a list of tokens, found a {found}");
            return Err(PyTypeError::new_err(message));
        }
        let tokens = each(object, |token| Ok(token.clone()))?;
        if tokens
            .first()
            .is_some_and(|token| token.is_instance_of::<PyString>())
        {
            let words = tokens
                .iter()
                .map(|word| Ok(string(word.cast()?)?.to_string()));
            return Ok(Self::Words(words.collect::<PyResult<_>>()?));
        }
        Ok(Self::Ids(
            tokens.iter().map(integer).collect::<PyResult<_>>()?,
        ))
    }

    /// Returns its tokens, with ids in decimal as the models have them.
    pub(crate) fn tokens_by(&self, split: impl FnOnce(&str) -> Vec<String>) -> Vec<String> {
        match self {
            Self::Whole(text) => split(text),
            Self::Words(words) => words.clone(),
            Self::Ids(ids) => ids.iter().map(u32::to_string).collect(),
        }
    }

    pub(crate) fn words(&self, split: Split) -> Vec<String> {
        self.tokens_by(|text| split.split(text))
    }

    /// Returns it as one string, with spaces between any tokens, for a reader that will `split` that.
    /// Words are meant as they are, so any that the split would change are refused.
    pub(crate) fn joined(&self, split: impl Fn(&str) -> Vec<String>) -> PyResult<String> {
        if let Self::Words(words) = self {
            for word in words {
                let pieces = split(word);
                if pieces != std::slice::from_ref(word) {
                    return Err(value_error(format!(
                        "expected words that the split leaves as they are, found {word:?}, which becomes \
                         {pieces:?}; pass a string, or build with `split=\"whitespace\"`"
                    )));
                }
            }
        }
        Ok(self.tokens_by(|text| vec![text.to_owned()]).join(" "))
    }
}

/// Crawled text has halves of surrogate pairs. They become U+FFFD, as they do in a file of JSON.
pub(crate) fn string(text: &Bound<PyString>) -> PyResult<PyBackedStr> {
    if let Ok(valid) = PyBackedStr::try_from(text.clone()) {
        return Ok(valid);
    }
    let units = text.call_method1("encode", ("utf-16", "surrogatepass"))?;
    units
        .call_method1("decode", ("utf-16", "replace"))?
        .extract()
}

/// Converts each item of an iterable. A string is refused, since it would pass for one of its letters.
pub(crate) fn each<'py, T>(
    items: &Object<'py>,
    mut convert: impl FnMut(&Object<'py>) -> PyResult<T>,
) -> PyResult<Vec<T>> {
    let is_bytes = items.is_instance_of::<PyBytes>() || items.is_instance_of::<PyByteArray>();
    if is_bytes || items.is_instance_of::<PyString>() || items.is_instance_of::<PyDict>() {
        let found = items.get_type().name()?;
        return Err(PyTypeError::new_err(format!(
            "expected a list or an array, found a {found}"
        )));
    }
    let known_len = items.cast::<PyList>().map_or(0, |list| list.len());
    let mut values = Vec::with_capacity(known_len);
    for (index, item) in items.try_iter()?.enumerate() {
        let value = convert(&item?).map_err(|error| of_item(items.py(), index, error))?;
        values.push(value);
    }
    Ok(values)
}

/// Says which item of a batch was bad. Other errors, such as Ctrl-C, pass as they are.
pub(crate) fn of_item(py: Python, index: usize, error: PyErr) -> PyErr {
    let message = format!("item {index}: {}", error.value(py));
    if error.is_instance_of::<PyTypeError>(py) {
        PyTypeError::new_err(message)
    } else if error.is_instance_of::<PyValueError>(py) {
        value_error(message)
    } else {
        error
    }
}

pub(crate) fn strings(items: &Object) -> PyResult<Vec<PyBackedStr>> {
    each(items, |item| string(item.cast()?))
}

pub(crate) fn floats(items: &Object) -> PyResult<Vec<f64>> {
    each(items, |item| item.extract())
}

/// A type of whole number that NumPy has too.
pub(crate) trait Integer: TryFrom<i128> + numpy::Element + Copy {}

impl<T: TryFrom<i128> + numpy::Element + Copy> Integer for T {}

fn out_of_range<T>(number: i128) -> PyErr {
    let bits = 8 * size_of::<T>();
    value_error(format!(
        "expected a whole number from 0 to 2^{bits} - 1, found {number}"
    ))
}

pub(crate) fn integer<T: TryFrom<i128>>(object: &Object) -> PyResult<T> {
    let number: i128 = match object.extract::<u64>() {
        Ok(number) => number.into(),
        // A number of NumPy's gives 128 bits only once it is one of Python's.
        Err(_) => as_int(object)?.extract()?,
    };
    T::try_from(number).map_err(|_| out_of_range::<T>(number))
}

/// Returns a whole number of any type as Python's `int`.
pub(crate) fn as_int<'py>(object: &Object<'py>) -> PyResult<Object<'py>> {
    let operator = object.py().import("operator")?;
    operator.call_method1("index", (object,))
}

pub(crate) fn integers<T: Integer>(items: &Object) -> PyResult<Vec<T>> {
    match integer_array(items, 1)? {
        Some(numbers) => Ok(numbers),
        None => each(items, integer),
    }
}

/// Returns the numbers of a NumPy array of integers that has so many dimensions, row by row. Returns
/// `None` for any other object.
pub(crate) fn integer_array<T: Integer>(
    object: &Object,
    dimensions: usize,
) -> PyResult<Option<Vec<T>>> {
    let Ok(array) = object.cast::<PyUntypedArray>() else {
        return Ok(None);
    };
    if array.ndim() != dimensions || !matches!(array.dtype().kind(), b'i' | b'u') {
        return Ok(None);
    }
    let py = object.py();
    let numpy = py.import("numpy")?;
    if numpy
        .getattr("ma")?
        .call_method1("is_masked", (array,))?
        .is_truthy()?
    {
        return Err(value_error("expected an array of which nothing is masked"));
    }
    check_range::<T>(array)?;
    let layout = ["C_CONTIGUOUS", "ALIGNED"];
    let converted = numpy.call_method1("require", (array, numpy::dtype::<T>(py), layout))?;
    // The copy is our own, so no other thread can change it once the lock is released.
    Ok(Some(converted.cast::<PyArrayDyn<T>>()?.to_vec()?))
}

/// Fails unless all numbers fit, since NumPy would wrap one that does not.
fn check_range<T: Integer>(array: &Bound<PyUntypedArray>) -> PyResult<()> {
    if !array.is_empty() {
        for extreme in ["min", "max"] {
            integer::<T>(&array.call_method0(extreme)?)?;
        }
    }
    Ok(())
}

/// Parses the name of a split, a method, an encoding or the like.
pub(crate) fn named<T: FromStr<Err: std::fmt::Display>>(name: Option<&str>) -> PyResult<Option<T>> {
    name.map(str::parse).transpose().map_err(value_error)
}

pub(crate) fn typos(value: Option<&Object>) -> PyResult<Typos> {
    let Some(value) = value else {
        return Ok(Typos::Zero);
    };
    if value.eq("auto")? {
        return Ok(Typos::Auto);
    }
    let typos = value.extract().ok().and_then(Typos::new);
    typos.ok_or_else(|| value_error(format!("expected 0, 1, 2 or 'auto' typos, found {value}")))
}
