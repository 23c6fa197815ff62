// Table 7: the full mix, with singletons.
(import 'joint_full.jsonnet') + {
  dutch_singletons:: true,
}
