//! The figures of a ship that her stability is estimated from.

use std::fmt::Display;

use glam::DVec3;

use super::validate::{Checked, figure, unique};
use super::{Cause, Limit, Plan, Quantity};
use crate::model::PortIndex;

/// In tonnes, at its centre of gravity. `z` is above the keel.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Mass {
    pub weight: f64,
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stability {
    pub lightship: Mass,
    /// At least two rows, with displacement and draught rising.
    pub hydrostatics: Vec<Hydrostatic>,
    pub tanks: Vec<Tank>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Hydrostatic {
    pub displacement: f64,
    pub draught: f64,
    pub km: f64,
    pub least_gm: f64,
    pub lcb: Option<f64>,
    /// The moment in t·m that changes the trim by a centimetre.
    pub mct: Option<f64>,
}

/// For ballast.
#[derive(Clone, Debug, PartialEq)]
pub struct Tank {
    pub id: String,
    pub capacity: f64,
    /// Of its centre when it is full.
    pub z: f64,
}

impl Mass {
    pub fn moment(self) -> DVec3 {
        self.weight * DVec3::new(self.x, self.y, self.z)
    }

    pub(super) fn validate(self, place: impl Display + Copy) -> Checked {
        figure(place, "weight", Quantity::SHIP_WEIGHT, self.weight)?;
        figure(place, "x", Quantity::COORDINATE, self.x)?;
        figure(place, "y", Quantity::COORDINATE, self.y)?;
        figure(place, "z", Quantity::FLOOR, self.z)
    }
}

impl Hydrostatic {
    /// `place` names the row, which comes after the row `before`.
    pub fn validate(&self, before: Option<&Self>, place: impl Display + Copy) -> Checked {
        figure(place, "displacement", Quantity::DISPLACEMENT, self.displacement)?;
        figure(place, "draught", Quantity::DRAUGHT, self.draught)?;
        figure(place, "km", Quantity::CLEAR_SIZE, self.km)?;
        figure(place, "least_gm", Quantity::GAP, self.least_gm)?;
        figure(place, "lcb", Quantity::COORDINATE, self.lcb)?;
        figure(place, "mct", Quantity::MCT, self.mct)?;
        if before.is_some_and(|before| self.displacement <= before.displacement || self.draught <= before.draught) {
            return Err(Cause::TableNotRising.at(place));
        }
        // The centre of buoyancy alone is at least half way up to the waterline.
        if self.km <= self.least_gm.max(self.draught / 2.0) {
            return Err(Cause::MetacentreTooLow.at(place));
        }
        Ok(())
    }
}

impl Tank {
    pub fn validate(&self, place: impl Display + Copy) -> Checked {
        figure(place, "capacity", Quantity::SHIP_WEIGHT, self.capacity)?;
        figure(place, "z", Quantity::FLOOR, self.z)
    }
}

impl Stability {
    /// From the table's first displacement to its last.
    pub fn range(&self) -> std::ops::RangeInclusive<f64> {
        self.hydrostatics[0].displacement..=self.hydrostatics[self.hydrostatics.len() - 1].displacement
    }

    pub fn ballast_capacity(&self) -> f64 {
        self.tanks.iter().map(|tank| tank.capacity).sum()
    }

    /// Between two rows. Beyond the table, the figures of its nearer end.
    pub fn at(&self, displacement: f64) -> Hydrostatic {
        let rows = &self.hydrostatics;
        let next = rows.partition_point(|row| row.displacement < displacement).clamp(1, rows.len() - 1);
        let (low, high) = (rows[next - 1], rows[next]);
        let share = ((displacement - low.displacement) / (high.displacement - low.displacement)).clamp(0.0, 1.0);
        let between = |(from, to): (f64, f64)| from + (to - from) * share;
        Hydrostatic {
            displacement,
            draught: between((low.draught, high.draught)),
            km: between((low.km, high.km)),
            least_gm: between((low.least_gm, high.least_gm)),
            lcb: low.lcb.zip(high.lcb).map(between),
            mct: low.mct.zip(high.mct).map(between),
        }
    }

    pub(super) fn validate(&self) -> Checked {
        self.lightship.validate("stability, lightship")?;
        Limit::HYDROSTATICS.admit(self.hydrostatics.len()).map_err(|cause| cause.at("stability, hydrostatics"))?;
        Limit::TANKS.admit(self.tanks.len()).map_err(|cause| cause.at("stability, tanks"))?;
        if self.hydrostatics.len() < 2 {
            return Err(Cause::TableTooShort.at("stability, hydrostatics"));
        }
        for (index, row) in self.hydrostatics.iter().enumerate() {
            row.validate(
                self.hydrostatics[..index].last(),
                format_args!("stability, hydrostatics, row {}", index + 1),
            )?;
        }
        if self.lightship.weight == 0.0 || self.lightship.weight >= *self.range().end() {
            return Err(Cause::LightshipOffTable.at("stability, lightship"));
        }
        unique("stability, tank", self.tanks.iter().map(|tank| &tank.id))?;
        self.tanks.iter().try_for_each(|tank| tank.validate(format_args!("stability, tank {}", tank.id)))
    }
}

impl Plan {
    /// On leaving a port. Each holds until a port gives another.
    pub fn stores_at(&self, port: PortIndex) -> Option<Mass> {
        self.ports[..=port].iter().rev().find_map(|port| port.stores)
    }

    /// Likewise, in t·m.
    pub fn free_surface_at(&self, port: PortIndex) -> Option<f64> {
        self.ports[..=port].iter().rev().find_map(|port| port.free_surface)
    }
}
