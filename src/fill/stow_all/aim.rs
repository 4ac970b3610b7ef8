//! What stow all strives for. Every wish is a term of one score, and an aim only changes their weights.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Aim {
    #[default]
    Plain,
    LowWeight,
    ShortWays,
}

/// What each thing adds to the score, of which less is better.
#[derive(Clone, Copy, Debug)]
pub(super) struct Weights {
    /// A square metre of cargo that does not fit.
    pub left_behind: f64,
    /// A metre by which a deck lacks its slack.
    pub tight: f64,
    pub block: f64,
    pub crumb: f64,
    /// A block on a deck that has other cargo, round which it breaks up.
    pub among_heavy: f64,
    pub port_block: f64,
    /// A port that works a deck. Each beyond three counts three times.
    pub port: f64,
    /// A block with a lane through it, for what stands behind it.
    pub aisle: f64,
    /// A tonne that is a metre higher.
    pub height: f64,
    /// A tonne of ballast, on average over the legs.
    pub ballast: f64,
    /// A t·m of height that no ballast makes up for. It costs less than leaving the cargo behind.
    pub unstable: f64,
    /// A car that takes one more ramp.
    pub ramp: f64,
    /// The moments in t·m that add 1 on a leg. They count by their squares.
    pub heel: f64,
    pub trim: f64,
}

impl Aim {
    pub const ALL: [Self; 3] = [Self::Plain, Self::LowWeight, Self::ShortWays];

    pub fn title(self) -> &'static str {
        match self {
            Self::Plain => "Fewest blocks",
            Self::LowWeight => "Weight low",
            Self::ShortWays => "Short ways",
        }
    }

    pub(super) fn weights(self) -> Weights {
        let plain = Weights {
            left_behind: 0.04,
            tight: 0.15,
            block: 1.0,
            crumb: 3.0,
            among_heavy: 5.0,
            port_block: 1.2,
            port: 0.5,
            aisle: 2.0,
            height: 0.000_25,
            ballast: 0.004,
            unstable: 0.005,
            ramp: 0.000_5,
            heel: 1_800.0,
            trim: 60_000.0,
        };
        match self {
            Self::Plain => plain,
            Self::LowWeight => Weights { height: 0.003, ramp: 0.0, ..plain },
            Self::ShortWays => Weights { ramp: 0.015, height: 0.0, ..plain },
        }
    }
}
