mod endpoint;
mod launch;
mod permissions;
