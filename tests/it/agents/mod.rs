//! Agents behind the gate and the gateway.
