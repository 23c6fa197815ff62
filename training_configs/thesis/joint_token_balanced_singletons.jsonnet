// Table 7: the token-balanced mix, with singletons.
(import 'joint_token_balanced.jsonnet') + {
  dutch_singletons:: true,
}
