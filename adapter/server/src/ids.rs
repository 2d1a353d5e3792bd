use bbmcp_protocol::Uuid;

/// Mints UUIDs. The same seed gives the same sequence.
pub struct Ids(fastrand::Rng);

impl Ids {
    pub fn new(seed: Option<u64>) -> Self {
        let random = || u64::from_str_radix(&bbmcp_link::random_hex()[..16], 16).expect("hex digits");
        Self(fastrand::Rng::with_seed(seed.unwrap_or_else(random)))
    }

    /// A source of its own, as repeatable as this one.
    pub fn fork(&mut self) -> Self {
        Self(self.0.fork())
    }

    pub fn mint(&mut self) -> Uuid {
        uuid::Builder::from_random_bytes(self.0.u128(..).to_le_bytes()).into_uuid().to_string()
    }
}
