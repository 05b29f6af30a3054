# The compilers and libraries that forecheck is built with, for a machine where you are not root.
name: forecheck
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cli11
  - cmake>=3.25
  - coin-or-clp
  - ecm
  - fast_float
  - fmt
  - gmp
  - gxx
  - howardhinnant_date
  - libboost-headers
  - libhwy
  - libiconv
  - libmd
  - lua=5.4
  - ninja
  - nlohmann_json
  - pip
  - pkg-config
  - python>=3.11
  - tbb-devel
  - zlib
