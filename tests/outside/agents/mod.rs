//! Real SDKs and a real LiteLLM proxy.
