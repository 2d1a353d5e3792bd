//! Minecraft's version numbers.

use std::{fmt, str::FromStr};

/// A release of Minecraft: Java Edition, such as `1.20.1` or `26.2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version(pub u16, pub u16, pub u16);

impl Version {
    /// The first release that reads today's model format.
    pub const OLDEST: Self = Self(1, 9, 0);
    /// The newest release whose rules are known.
    pub const NEWEST: Self = Self(26, 3, 0);
}

impl FromStr for Version {
    /// Says what is wrong and what to write.
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number =
            |part: &str| part.bytes().all(|byte| byte.is_ascii_digit()).then(|| part.parse().ok())?;
        let version = match text.trim().split('.').map(number).collect::<Option<Vec<u16>>>().as_deref() {
            Some(&[major, minor]) => Some(Self(major, minor, 0)),
            Some(&[major, minor, patch]) => Some(Self(major, minor, patch)),
            _ => None,
        };
        // Releases went from 1.21 to year numbers.
        match version.filter(|version| matches!(version, Self(1, ..=21, _) | Self(26.., _, _))) {
            Some(version) if version >= Self::OLDEST => Ok(version),
            Some(_) => Err(format!("Minecraft {text} is too old. Name {} or later.", Self::OLDEST)),
            None => Err(format!("{text:?} is no Minecraft release. Write it like 1.20.1, 1.21.11 or 26.1.")),
        }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self(major, minor, 0) => write!(formatter, "{major}.{minor}"),
            Self(major, minor, patch) => write!(formatter, "{major}.{minor}.{patch}"),
        }
    }
}
