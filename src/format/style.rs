//! How RON is read and laid out.

use ron::extensions::Extensions;
use ron::ser::PrettyConfig;
use ron::value::RawValue;
use serde::{Serialize, Serializer, ser::Error};

pub(super) fn options() -> ron::Options {
    ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME)
}

/// What is nested deeper than `depth` stays on one line.
pub(super) fn pretty(value: &impl Serialize, depth: usize, new_line: &'static str) -> String {
    let config = PrettyConfig::new().depth_limit(depth).new_line(new_line);
    options().to_string_pretty(value, config).expect("the file's types are all plain data")
}

fn raw<S: Serializer>(text: &str, serializer: S) -> Result<S::Ok, S::Error> {
    RawValue::from_ron(text).map_err(S::Error::custom)?.serialize(serializer)
}

pub(super) fn one_line<S: Serializer>(value: &impl Serialize, serializer: S) -> Result<S::Ok, S::Error> {
    raw(&pretty(value, 0, "\n"), serializer)
}

pub(super) fn each_on_one_line<S: Serializer>(items: &[impl Serialize], serializer: S) -> Result<S::Ok, S::Error> {
    let lines = items.iter().map(|item| RawValue::from_boxed_ron(pretty(item, 0, "\n").into()));
    lines.collect::<Result<Vec<_>, _>>().map_err(S::Error::custom)?.serialize(serializer)
}

pub(super) fn indented_ship<S: Serializer>(ship: &impl Serialize, serializer: S) -> Result<S::Ok, S::Error> {
    raw(&pretty(ship, 4, "\n").replace('\n', "\n    "), serializer)
}
