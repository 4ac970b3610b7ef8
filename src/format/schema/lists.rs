//! Lists that have a limit.

use crate::model::Limit;
use serde::{Deserialize, Deserializer, de};
use std::marker::PhantomData;

/// A reader for each kind of list.
macro_rules! limited {
    ($($reader:ident: $limit:ident,)*) => {$(
        pub(super) fn $reader<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Vec<T>, D::Error> {
            deserializer.deserialize_seq(AtMost(Limit::$limit, PhantomData))
        }
    )*};
}

limited! {
    decks: DECKS,
    points: RING_POINTS,
    lots: LOTS,
    units: UNITS,
    directions: DIRECTIONS,
    places: PLACES,
    choices: CHOICES,
    hydrostatics: HYDROSTATICS,
    tanks: TANKS,
}

/// A list that is refused as soon as it passes its limit, without reading the rest.
struct AtMost<T>(Limit, PhantomData<T>);

impl<'de, T: Deserialize<'de>> de::Visitor<'de> for AtMost<T> {
    type Value = Vec<T>;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut list: A) -> Result<Vec<T>, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element()? {
            items.push(item);
            self.0.admit(items.len()).map_err(de::Error::custom)?;
        }
        Ok(items)
    }
}
